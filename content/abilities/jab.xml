<ability name="Jab" cooldown="0.4" reach="1.5" sound="swing">
  <hurt amount="4"/>
</ability>
