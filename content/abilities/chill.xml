<ability name="Chill" cooldown="0.7" reach="1.25" sound="swing">
  <hurt amount="3" element="frost"/>
  <slow by="40%" lasts="2"/>
</ability>
