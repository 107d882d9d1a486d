<ability name="Flare" cooldown="1.2" reach="2.5" sound="whoosh">
  <hurt amount="9" element="fire"/>
</ability>
